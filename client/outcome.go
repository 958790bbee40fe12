package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"

	"github.com/orderd/orderd/domain"
)

// An UnknownOutcome is the error of a write that may have been carried out. After any other error, a write has changed nothing.
type UnknownOutcome struct {
	// IdempotencyKey is the one that was sent, if any. Put it in the request, and a second call is harmless.
	// The entries of a batch have theirs in their results.
	IdempotencyKey string

	cause error
}

func (u *UnknownOutcome) Error() string {
	if u.IdempotencyKey == "" {
		return fmt.Sprintf("the write may have been carried out: %v", u.cause)
	}
	return fmt.Sprintf("the write with the idempotency key %q may have been carried out: %v", u.IdempotencyKey, u.cause)
}

// Unwrap returns the failure that left the doubt, and never a later refusal, which speaks of its own attempt alone.
func (u *UnknownOutcome) Unwrap() error { return u.cause }

// noteFailure remembers an attempt that may have written.
func (r *request) noteFailure(err error) {
	if !r.onlyReads && !changedNothing(err) {
		r.doubt = err
	}
}

// changedNothing reports whether a failed attempt is known not to have been carried out.
func changedNothing(err error) bool {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Status < http.StatusInternalServerError || refusal.Code == "overloaded"
	}
	failed, ok := errors.AsType[*net.OpError](err)
	return ok && failed.Op == "dial" || isMisaddressed(err)
}

// outcome returns the error of a whole call, given that of its last attempt.
func (r *request) outcome(ctx context.Context, last error) error {
	if last == nil || r.doubt == nil {
		return last
	}
	refusal, refused := errors.AsType[*Refusal](last)
	switch {
	case errors.Is(last, r.doubt):
		return &UnknownOutcome{IdempotencyKey: r.key, cause: last}
	case refused && refusal.Code == domain.NotFound && r.method == http.MethodDelete && r.key == "":
		return nil // The earlier attempt has removed it.
	case refused && refusal.isVerdict():
		return last
	}
	cause := r.doubt
	if refused {
		cause = fmt.Errorf("%w, and a later attempt got %s", cause, cmp.Or(string(refusal.Code), strconv.Itoa(refusal.Status)))
	}
	if ctx.Err() != nil {
		cause = fmt.Errorf("%w: %w", ctx.Err(), cause)
	}
	return &UnknownOutcome{IdempotencyKey: r.key, cause: cause}
}

// isVerdict reports whether the rules refused, which they do only once they have looked for an earlier copy of the request.
func (r *Refusal) isVerdict() bool {
	byRules := r.Status == http.StatusNotFound || r.Status == http.StatusConflict || r.Status == http.StatusUnprocessableEntity
	return byRules && r.Code != "" && r.Code != domain.TenantDeleting
}
