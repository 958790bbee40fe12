package agenda

import "github.com/orderd/orderd/domain"

// A Closure is a reason for which a tenant takes no writes.
type Closure string

// The reasons.
const (
	Deleting  Closure = "deleting"
	Restoring Closure = "restoring"
)

// Refusal returns the answer to a write while the tenant is closed for this reason, or nil if it is open.
func (c Closure) Refusal() error {
	switch c {
	case "":
		return nil
	case Restoring:
		const detail = "this tenant is being restored: let orderd restore finish, or run it again"
		return &domain.Refusal{Code: domain.TenantDeleting, Detail: detail}
	}
	const detail = "this tenant is being deleted: wait until that has ended, and it will start empty"
	return &domain.Refusal{Code: domain.TenantDeleting, Detail: detail}
}

// ClosureIn returns why the tenant is closed, or "", from records that were loaded with [StateKey].
func ClosureIn(found domain.Records) Closure { return StateIn(found).Closed }

// StateKeys returns the keys that [ClosureIn] needs.
func StateKeys() domain.Keys { return domain.Keys{Documents: []domain.DocumentKey{StateKey}} }
