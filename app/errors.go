package app

import (
	"errors"
	"fmt"

	"github.com/orderd/orderd/domain"
)

var (
	// ErrOverloaded means that the request was turned away, and changed nothing.
	ErrOverloaded = errors.New("too many requests are waiting")

	// ErrUnavailable means that the store failed or took too long. A write may
	// have been applied if the error also wraps [ports.ErrUnknownOutcome].
	ErrUnavailable = errors.New("the store is unavailable")
)

func unavailable(cause error) error { return fmt.Errorf("%w: %w", ErrUnavailable, cause) }

func isRefusedAs(err error, code domain.Code) bool {
	refusal, refused := errors.AsType[*domain.Refusal](err)
	return refused && refusal.Code == code
}

// isTenantClosed reports whether the tenant is being deleted or restored, which is no failure of a chore.
func isTenantClosed(err error) bool { return isRefusedAs(err, domain.TenantDeleting) }
