package main

import "github.com/orderd/orderd/domain"

// A tenantValue is the value of a --tenant flag. It refuses an empty name, which a script's unset variable
// would give, and which would otherwise mean every tenant.
type tenantValue domain.Tenant

func (v *tenantValue) Set(name string) error {
	*v = tenantValue(name)
	return domain.Tenant(name).Check()
}

func (v *tenantValue) String() string { return string(*v) }

func (*tenantValue) Type() string { return "string" }
