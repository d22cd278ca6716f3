config:
  workloads:password:
    secure: only-the-real-key-opens-this
