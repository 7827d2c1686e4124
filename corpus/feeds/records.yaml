- name: Example loader
  references:
    - https://vendor.example/post
  c2:
    domains:
      - bad.example
    ips: [192.0.2.7]
- url: http://files.example/u/1.exe
- url: cleared.example
  status: withdrawn
