package app

import (
	"context"

	"github.com/orderd/orderd/domain"
)

// A Caller is whoever makes a request. The zero Caller is anonymous, and may write.
type Caller struct {
	// Actor is recorded in the events. Its ID and its name are each at most 128 bytes of UTF-8 without control characters.
	Actor domain.Actor

	// Admit, if set, says whether the caller may still write to its tenant, which a commit has found in the given epoch.
	// It runs inside the commit, under that one's deadline.
	Admit func(context.Context, domain.Epoch) error
}

// As returns a handle on the same service, whose writes are the caller's.
func (s *Service) As(caller Caller) *Service { return &Service{instance: s.instance, caller: caller} }
