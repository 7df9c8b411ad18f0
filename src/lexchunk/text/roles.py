"""The words for what a party is to a case."""

ROLE_WORD = r"""(?: plaintiff | defendant | appellant | appellee | petitioner | respondent | interven[eo]r | debtor
    | claimant | complainant | applicant | movant | relator | pursuer | defender
    | cross(?=[-–\ ]+(?:app|pet|res|cl|def)) )"""
"""For a verbose pattern that ignores case."""
