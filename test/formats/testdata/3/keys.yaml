- admin: true
  name: "operator"
  sha256: "08342836226c1130f23c58fbc400406a2e713968c93e56041123995f54b4dda8"
  read_only: false
  created: 2026-12-29T15:29:45Z
- tenant: "reports"
  name: "auditor"
  sha256: "abb5ae679faf29f392a8f9f155738ad0d78409cccbede4e9769c9d246c6b65be"
  read_only: true
  created: 2026-12-29T15:29:45Z
- tenant: "outlet.eu"
  sha256: "8d3c8f3135ed1cca8bad2d777d2d551045e494b4b2ba430e927f63d7588d52a6"
  read_only: false
  created: 2026-12-29T15:29:45Z
- tenant: "drop"
  name: "page"
  public_sha256: "5d3c6ffaa5a600645c0e59c8076b645b96da08f14160c6a69726cf851d5dd3b8"
  created: 2026-12-29T15:29:45Z
