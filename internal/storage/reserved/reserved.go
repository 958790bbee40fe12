// Package reserved names the places for records that are no part of any shop's commits.
//
// Each is a tenant whose name no shop can have, and which a store leaves out of its list of tenants.
// It holds only documents, and has a version of its own, so writing to it never races an order.
package reserved

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/orderd/orderd/domain"
)

// Prefix begins every reserved name.
const Prefix = "@"

// The places that belong to the whole store. Their names are part of the storage format.
const (
	Agenda domain.Tenant = Prefix + "agenda"
	Keys   domain.Tenant = Prefix + "keys"
)

// Annex returns the place that stands beside one tenant, and is deleted with it.
// Its name is a hash, because the tenant's own may already be as long as a store allows.
func Annex(tenant domain.Tenant) domain.Tenant {
	sum := sha256.Sum256([]byte(tenant))
	return domain.Tenant(fmt.Sprintf("%s%x", Prefix, sum[:16]))
}

// Is reports whether the name is a reserved one.
func Is(tenant domain.Tenant) bool { return strings.HasPrefix(string(tenant), Prefix) }
