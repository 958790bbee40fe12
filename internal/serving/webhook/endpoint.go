package webhook

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/internal/storage/record"
)

var backoff = pause.Backoff{First: time.Second, Factor: 2, Most: 10 * time.Minute}

const (
	longestAsked = time.Hour // the most of a receiver's Retry-After that is obeyed
	giveUpAfter  = 3 * 24 * time.Hour
)

// An Endpoint is a receiver, and its place in a tenant's feed. Its JSON is part of the storage format.
type Endpoint struct {
	ID        string    `json:"id"`
	URL       string    `json:"url"`
	Types     []string  `json:"types,omitempty"` // none means all
	Batch     int       `json:"batch,omitzero"`
	Secrets   []Secret  `json:"secrets"` // newest first
	CreatedAt time.Time `json:"created_at"`
	CreatedBy Creator   `json:"created_by,omitzero"`
	Ties      *Ties     `json:"ties,omitzero"` // nil in format 2

	// Revision counts its owner's changes, and Moves those of them that set the cursor.
	// They tell a sender that what it has found out is about an earlier state.
	Revision uint64 `json:"revision,omitzero"`
	Moves    uint64 `json:"moves,omitzero"`

	Cursor         Place     `json:"cursor"` // the last event that it has passed
	LastDeliveryAt time.Time `json:"last_delivery_at,omitzero"`
	LastError      Failure   `json:"last_error,omitzero"`
	Retry          Retry     `json:"retry,omitzero"`
	Disabled       Reason    `json:"disabled,omitzero"`
	Lease          Lease     `json:"lease,omitzero"`

	// BatchEnd is the number of the last event that the latest batch passes. It is stored before that batch
	// is sent, so until the cursor gets there, whoever sends next makes the same batch again.
	BatchEnd uint64 `json:"batch_end,omitzero"`

	// BatchBytes is the size to which batches are kept since the receiver refused one as too large.
	BatchBytes int `json:"batch_bytes,omitzero"`

	// TypeChanges tells apart the IDs of batches that have the same ends, and other events between them.
	TypeChanges uint64 `json:"type_changes,omitzero"`

	damage error // why the stored record cannot be read, if this only stands in for it
}

// A Creator is the API key that made an endpoint.
type Creator struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// A Place is a [domain.Position] as it is stored.
type Place struct {
	Seq   uint64       `json:"seq"`
	Stamp record.Stamp `json:"stamp"`
}

func placeOf(p domain.Position) Place { return Place{Seq: p.Seq, Stamp: record.Stamp(p.Stamp)} }

func (p Place) position() domain.Position { return domain.Position{Seq: p.Seq, Stamp: uint64(p.Stamp)} }

// A Failure is why an event was not delivered. It quotes neither the URL nor the reply.
type Failure struct {
	At      time.Time `json:"at"`
	Message string    `json:"message"`
	Status  int       `json:"status,omitzero"` // of the reply, if there was one
}

// A Retry is the state of an endpoint whose latest attempts have failed. Others have the zero Retry.
type Retry struct {
	Since    time.Time `json:"since"`
	Failures int       `json:"failures"`
	At       time.Time `json:"at"`
}

// A Reason is why an endpoint is disabled.
type Reason string

// The reasons.
const (
	ByRequest     Reason = "request"
	Gone          Reason = "gone"
	FailedTooLong Reason = "failing"
	CursorLost    Reason = "cursor_lost"
	Restored      Reason = "restored"
	KeyRevoked    Reason = "key_revoked"
)

// Reasons returns all of them.
func Reasons() []Reason {
	return []Reason{ByRequest, Gone, FailedTooLong, CursorLost, Restored, KeyRevoked}
}

// A Status sums up an endpoint's state.
type Status string

// The statuses.
const (
	Active   Status = "active"
	Failing  Status = "failing"
	Disabled Status = "disabled"
)

// Status returns the endpoint's status.
func (e *Endpoint) Status() Status {
	switch {
	case e.Disabled != "":
		return Disabled
	case e.Retry.Failures > 0:
		return Failing
	}
	return Active
}

// Origin returns the URL's scheme and host.
func (e *Endpoint) Origin() string {
	u, err := parseURL(e.URL)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

func (e *Endpoint) wants(t domain.EventType) bool {
	if len(e.Types) == 0 {
		return true
	}
	return slices.ContainsFunc(e.Types, func(pattern string) bool { return t.Matches(pattern) })
}

// isReady reports whether a sender should start on it now, given the number of the feed's newest event.
func (e *Endpoint) isReady(now time.Time, newest uint64) bool {
	return e.Disabled == "" && e.Cursor.Seq != newest && !e.Retry.At.After(now) && !e.Lease.isHeld(now)
}

// fail schedules the next attempt, no sooner than the receiver has asked, or gives up.
func (e *Endpoint) fail(f Failure, asked time.Duration) {
	e.LastError = f
	if e.Retry.Failures == 0 {
		e.Retry.Since = f.At
	}
	e.Retry.Failures++
	e.Retry.At = f.At.Add(max(retryWait(e.Retry.Failures), min(asked, longestAsked)))
	switch {
	case f.Status == http.StatusGone:
		e.disable(Gone)
	case f.At.Sub(e.Retry.Since) >= giveUpAfter:
		e.disable(FailedTooLong)
	}
}

// retryWait doubles with each failure. It is cut by up to a fifth, so that endpoints that failed together part.
func retryWait(failures int) time.Duration {
	wait := backoff.After(failures)
	return (wait - rand.N(wait/5)).Truncate(time.Millisecond)
}

// disable keeps the reason of an endpoint that is disabled already.
func (e *Endpoint) disable(reason Reason) {
	if e.Disabled == "" {
		e.Disabled = reason
		e.Retry = Retry{}
	}
}

func (e *Endpoint) resume() {
	e.Disabled = ""
	e.Retry = Retry{}
}

func (e *Endpoint) moveTo(place domain.Position) {
	e.Cursor = placeOf(place)
	e.BatchEnd = 0
	e.Moves++
}
