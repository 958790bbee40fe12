package domain

import "strings"

// A Tenant is one shop. Tenants share nothing: every record, ID and key belongs to one.
type Tenant string

// An Epoch is a stretch of one life of a tenant in which none of its keys was revoked. It is a random number.
type Epoch uint64

const maxTenantBytes = 64

// Check refuses a name that is not 1 to 64 ASCII letters, digits, dots, dashes
// and underscores. The alphabet is small so that stores can put a tenant's name
// into their keys as it is.
func (t Tenant) Check() error {
	if t == "" || len(t) > maxTenantBytes || strings.ContainsFunc(string(t), notInTenantName) {
		return Invalid("tenant %q must be 1 to %d ASCII letters, digits, dots, dashes or underscores", t, maxTenantBytes)
	}
	return nil
}

func notInTenantName(r rune) bool {
	switch {
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
		return false
	}
	return r != '.' && r != '-' && r != '_'
}
