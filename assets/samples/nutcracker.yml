sessions:
  listen: 127.0.0.1:22121
  hash: crc32
  distribution: ketama
  redis: true
  servers:
    - 10.4.0.1:6379:1 cache1
    - 10.4.0.2:6379:1 cache2
    - 10.4.0.3:6379:1 cache3
    - 10.4.0.4:6379:1 cache4
    - 10.4.0.5:6379:1 cache5
    - 10.4.0.6:6379:1 cache6
