# A nightly run in one pod, on as many workers as the CPU limit allows.
# It needs the image from deploy/Dockerfile, and a Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: lexchunk
spec:
  schedule: "0 2 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # A retry resumes. The pauses between six of them outlast the lock of a pod that was killed outright.
      backoffLimit: 6
      podFailurePolicy:
        rules:
          - action: FailJob # wrong usage or settings: no retry will help
            onExitCodes: { containerName: lexchunk, operator: In, values: [2] }
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: lexchunk
              image: registry.example.com/lexchunk:0.5.1
              args:
                - run
                - s3://my-bucket/corpus
                - --output=s3://my-bucket/chunks
                - --preset=case-law
                - --max-error-rate=0.05
              envFrom:
                - secretRef: { name: lexchunk-s3 }
              resources:
                requests: { cpu: "8", memory: 6Gi, ephemeral-storage: 2Gi }
                limits: { cpu: "8", memory: 6Gi }
