package mirror

import (
	"context"
	"errors"

	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/ports"
)

var errElsewhere = errors.New("the store has a mirror that this instance cannot reach: " +
	"give it --mirror-dsn too, or if the mirror is gone for good, start it once with --forget-mirror")

// CheckNone is for an instance without a mirror, before it removes what a mirror must hear of.
// It fails if another instance has kept one, and so leaves that work to those that do. [chore.Reseed] ends that.
func CheckNone(ctx context.Context, store ports.Reader) error {
	served, err := chore.HasBeenServed(ctx, store, agenda.Mirror)
	if served {
		return errElsewhere
	}
	return err
}
