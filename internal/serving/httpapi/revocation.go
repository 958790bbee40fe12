package httpapi

import (
	"context"
	"errors"
	"fmt"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
)

// A key can be revoked while its request is under way, and its tenant's name can pass to another shop.
// So it is confirmed once more: inside the commit of a write, and after the last read of any other request.

// confirmKeyIn admits the call's writes.
func (c *call) confirmKeyIn(ctx context.Context, epoch domain.Epoch) error {
	c.keyConfirmed.Store(true)
	return explainRevocation(c.Keys.ConfirmIn(ctx, c.caller, epoch))
}

func (c *call) confirmKey(ctx context.Context) error {
	if c.caller == keyless {
		return nil
	}
	c.keyConfirmed.Store(true)
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	return explainRevocation(c.Keys.Confirm(ctx, c.caller))
}

// checkKey asks only this instance's memory. It spares a slow body the commit, and is all that an admin key needs.
func (c *call) checkKey() error {
	if c.caller == keyless {
		return nil
	}
	return explainRevocation(c.Keys.Check(c.caller))
}

// withholdIfRevoked lets an answer out only if the key was good when the store was last read for it.
func (c *call) withholdIfRevoked(answer reply, err error) (reply, error) {
	failed := err != nil && !isRefusal(err)
	if failed || answer.fromMemory || c.caller.Admin || c.keyConfirmed.Load() {
		return answer, err
	}
	if err := c.confirmKey(c.ctx); err != nil {
		return reply{}, err
	}
	return answer, err
}

func explainRevocation(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, apikey.ErrRevoked):
		return refuse(unauthenticated, "this API key has been revoked: use another")
	}
	return fmt.Errorf("%w: confirm the key: %w", app.ErrUnavailable, err)
}
