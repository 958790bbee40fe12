- tenant: "shop"
  sha256: "f28379a3eb9c82d36f7996fe7de7a0fbbc1bdc442edb45ffa514d47086a03fb9"
  read_only: false
  created: 2026-12-25T23:23:26Z
- tenant: "reports"
  sha256: "459f230bdca7b1382818f22a8f69edfdf95ec117c5e67f245c322808a941d705"
  read_only: true
  created: 2026-12-25T23:23:26Z
