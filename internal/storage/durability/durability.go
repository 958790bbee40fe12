// Package durability gives every backend the same words for a server whose settings can lose acknowledged writes.
package durability

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
)

// ErrRefused marks the refusal of such a server.
var ErrRefused = errors.New("can lose acknowledged writes")

// A Risk is what is wrong with one server. Without causes, nothing is.
type Risk struct {
	Server string   // such as "Redis (10.0.0.1:6379)"
	Causes []string // such as "appendonly is no"
	Remedy string   // what to do, ending in the line that does it
}

func (r Risk) causes() string { return strings.Join(r.Causes, " and ") }

// A Judge decides whether one server is written to, and logs each change of that. It is safe for concurrent use.
type Judge struct {
	mu      sync.Mutex
	judged  bool
	earlier string // the causes that were found last
}

// Refusal returns nil if there is no risk, or if it is accepted.
func (j *Judge) Refusal(ctx context.Context, r Risk, accepted bool) error {
	var refusal error
	if len(r.Causes) > 0 && !accepted {
		refusal = fmt.Errorf("%s %w, because %s. Pass --accept-data-loss to use it as it is, or %s",
			r.Server, ErrRefused, r.causes(), r.Remedy)
	}
	changed, first := j.note(r.causes())
	switch {
	case !changed:
	case len(r.Causes) == 0:
		slog.InfoContext(ctx, "the server's settings no longer lose writes", "server", r.Server)
	case accepted:
		slog.WarnContext(ctx, "the server can lose acknowledged writes, which --accept-data-loss allows",
			"server", r.Server, "because", r.causes())
	case !first: // The first refusal is reported by whoever opens the store.
		slog.ErrorContext(ctx, "writes are refused", "error", refusal)
	}
	return refusal
}

func (j *Judge) note(causes string) (changed, first bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	changed, first = causes != j.earlier, !j.judged
	j.earlier, j.judged = causes, true
	return changed, first
}
