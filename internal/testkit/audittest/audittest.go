// Package audittest lets a test ask whether a store is sound.
package audittest

import (
	"context"
	"errors"

	"github.com/orderd/orderd/internal/tools/audit"
	"github.com/orderd/orderd/ports"
)

// Verify audits the store with the default options, and returns an error that lists any breaches.
func Verify(ctx context.Context, store ports.Store) error {
	report, err := audit.Run(ctx, store, audit.Options{})
	if err == nil && len(report.Breaches) > 0 {
		return errors.New(report.String())
	}
	return err
}
