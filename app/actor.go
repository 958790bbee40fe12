package app

import (
	"context"

	"github.com/orderd/orderd/domain"
)

type actorKey struct{}

// WithActor returns a context whose writes record the actor in their events.
// Its ID and its name are each at most 128 bytes of UTF-8 without control characters.
func WithActor(ctx context.Context, actor domain.Actor) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

func actorOf(ctx context.Context) domain.Actor {
	actor, _ := ctx.Value(actorKey{}).(domain.Actor)
	return actor
}

// An Admission says whether a caller may still write to its tenant, which a commit has found in the given epoch.
type Admission func(context.Context, domain.Epoch) error

type admissionKey struct{}

// WithAdmission returns a context whose writes are refused unless admit allows them, inside their commit.
func WithAdmission(ctx context.Context, admit Admission) context.Context {
	return context.WithValue(ctx, admissionKey{}, admit)
}

// checkAdmission runs under the commit's deadline, and not the caller's.
func (j *job) checkAdmission(ctx context.Context, epoch domain.Epoch) error {
	if admit, ok := j.ctx.Value(admissionKey{}).(Admission); ok {
		return admit(ctx, epoch)
	}
	return nil
}
