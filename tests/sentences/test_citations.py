"""Citations as the states and other countries write them. `|` marks each place where a sentence starts."""

import pytest

from lexchunk.sentences.splitter import Splitter

STATES = [
    "The rule is settled. |(Orrin v. Vale (2031) 40 Cal. 4th 33, 41, fn. 4 [51 Cal.Rptr.3d 55].) |The threat is real.",
    "It must alarm. |720 ILCS 5/12-9.9 (West 2030). |See N. Y. Pen. Law § 17. |We affirm.",
    "It is so. |(Pen. Code, § 187, subd. (a); Veh. Code, § 23152; Welf. & Inst. Code, § 300.) |He appealed.",
    "It is so. |(Zool. Code, § 187.) |It is in the Act. |Code § 8 says so.",
    "It is so. |(Gov. Code, § 12940; Code Civ. Proc., § 437c; Health & Saf. Code, § 11350.) |He appealed.",
    "See Tex. Occ. Code Ann. § 164.051; Tex. Alco. Bev. Code § 2.02; Tex. Nat. Res. Code § 91. |We agree.",
    "See Lane v. Cole, 12 S.W.3d 4 (Tex. App.—Houston [14th Dist.] 2030, pet. ref'd). |We agree.",
    "See N.Y. Gen. Oblig. Law § 5-701; N.Y. Gen. Mun. Law § 50-e; N.Y. Envtl. Conserv. Law § 8. |It applies.",
    "See Md. Code Ann., Cts. & Jud. Proc. § 5-101; Mass. Gen. Laws ch. 93A, § 9; G. L. c. 258, § 2. |It applies.",
    "See 42 Pa. Cons. Stat. § 9545; Pa.R.Crim.P. 907; La. C.Cr.P. art. 782; Ind. Appellate Rule 7(B). |It applies.",
    "See Ohio Civ.R. 12(B)(6); Loc.App.R. 7; State v. Cole, 8th Dist. Cuyahoga No. 9, 2030-Ohio-1, ¶ 4. |It applies.",
    "She said so. |II Aplt. App. at 167. |Aplee. Supp. App. 4. |He did not.",
    "See Cole v. I.R.S. (In re Cole), 475 B.R. 239 (B.A.P. 10th Cir. 2012). |It applies.",
    "See 1976 U.S. Code Cong. & Ad. News 5731. |It applies.",
    "See Restatement of Torts § 69 cmt. e, illus. 8; '163 patent col. 17 ll. 26-30. |It applies.",
    "It is subject to Sections 8, 9, and 10. |Nothing here alters them.",
    "Use one of: i. This Lease; or            ii. A later lease.",
    "It is at [1970] 2 Q.B. 40, 45B-C. |Lane signed Exhibit 4-C. |Cole did not, as Ofc. Birch says.",
    "See Cole, 31 Harv. J. on Legis. 163. |It applies.",
    "See Colo. Rev. Stat. Ann. § 1; Haw. Rev. Stat. § 2; Okla. Stat. tit. 12, § 3; Wyo. R. App. P. 4. |It applies.",
    "See Miss. R. Evid. 404; Ala. R. Jud. Admin. 32; Fla. Std. Jury Instr. (Crim.) 3.6. |It applies.",
    "See Orrin Belg. N.V. v. Vale, 12 F.3d 4. |It applies.",
    "See 5 Wright, Fed. Prac. & Proc. Civ. § 1216 (3d ed. 2004); Webster's New Internat. Dict. 1688. |It is so.",
]
OTHER_COUNTRIES = [
    "See Lane v. Cole [1990] 2 A.C. 605, per Lord Bridge at p. 617. |The duty is narrow.",
    "See R. v. Cole, [1986] 1 S.C.R. 103, at pp. 138-39, per Dickson C.J. |The test has two parts.",
    "It was said by Lane L.J. in Orrin v. Vale [1932] 1 All E.R. 4 at 9. |That is enough.",
    "Under s. 35(1) and ss. 7-9 of the Act, R.S.C. 1985, c. C-46, it is so. |Cole J.A. agreed.",
    "The reasons of Cole J.A. (Lane and Pike JJ.A. concurring) say so. |We agree.",
    "The order of Cole Prov. Ct. J. was upheld (2031 BCCA 1, 24 B.C.L.R. (6th) 48). |We agree.",
    "See Sch. 2, para. 4; reg. 3; r. 3.4; Ord. 53, r. 3; cl. 7; Pt. IV; subs. (2). |Each applies.",
    "See Orrin Pty. Ltd. v. Vale (1988) 164 C.L.R. 387 at 404 per Mason C.J. and Wilson J. |That is the law.",
    "In M/s. Orrin Steel Pvt. Ltd. v. Vale & Ors. reported in (2031) 4 SCC 1, it was so held. |We agree.",
    "Shri. Lane, ld. Sr. Adv. for Smt. Cole, claimed Rs. 5,000 u/s. 138 of the N.I. Act. |We reject it.",
    "It arose in Crl. M.C. No. 4 of 2030 under Sec. 482 Cr.P.C. before Ld. Addl. Sessions Judge. |We reject it.",
    "See Lane & Anr. Vs. State of U.P. AIR 1990 SC 1. |We agree.",
    "See Case C-1/31 Orrin, EU:C:2031:1, para. 4; OJ L 119, 4.5.2016, p. 1. |It applies.",
    "See Lane v. France (dec.), no. 123/05, § 4, ECHR 2031-II; Eur. Ct. H.R. Rep. 4. |It applies.",
    "The Rt. Hon. Lord Lane and Rev. Cole sat with Mr. Justice Pike. |They agreed.",
]
MARKERS_AND_LABELS = [
    "The claim was late.[1] |The court agreed.",
    "The claim was “late.”[12] |The court agreed.[13][14] |It said so.",
    "It sold the stock to Acme, Inc.[2] |The buyer paid.",
    "It cost $4,500.[3] |Smith paid.",
    "It was decided in the U.S.[4] |Cole appealed.",
    "Was it late?[5] |The court thought so.",
    "It is in Article 191 TFEU. ( 30 ) |In each case the duty is the same.",
    "The duty is the same.( 31 ) |However, it may end.",
    "[42] The claim was late. |The court agreed.",
    "[42] Mr. Cole was late. |The court agreed.",
    "It was so held at [42]. |The court agreed.",
    "It was so held. |[2031] UKSC 4 at [42]-[44].",
    "It was late. |(2) The court must refuse it.",
    "1528. Commencement of a case is by petition.",
    "{¶ 12} The claim was late. |The court agreed.",
]


@pytest.mark.parametrize("marked", STATES + OTHER_COUNTRIES + MARKERS_AND_LABELS)
def test_sentences(marked):
    text = marked.replace("|", "")
    starts = Splitter().starts(text)
    assert "|".join(text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)) == marked
