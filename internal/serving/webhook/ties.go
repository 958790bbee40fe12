package webhook

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/storage/commit"
)

// Ties are the API keys with which an endpoint stands and falls.
type Ties struct {
	Maker Tie `json:"maker,omitzero"`
	URL   Tie `json:"url,omitzero"` // the key that last changed the URL, or enabled it after a revocation
}

// A Tie names a key. The zero Tie names none.
type Tie struct {
	KeyID    string    `json:"key_id"`
	Stored   bool      `json:"stored,omitzero"`
	InFileAt time.Time `json:"in_file_at,omitzero"` // when the keys file had it
}

func (a Author) tie() Tie {
	if a.Key.Stored || a.Key.ID == "" {
		return Tie{KeyID: a.Key.ID, Stored: a.Key.Stored}
	}
	return Tie{KeyID: a.Key.ID, InFileAt: time.Now().UTC()}
}

// ties knows only the maker of an endpoint of format 2, and not where that key lives.
func (e *Endpoint) ties() Ties {
	if e.Ties == nil {
		return Ties{Maker: Tie{KeyID: e.CreatedBy.ID}}
	}
	return *e.Ties
}

func (t Ties) all() []Tie { return []Tie{t.Maker, t.URL} }

func (t Ties) has(keyID string) bool {
	return slices.ContainsFunc(t.all(), func(tie Tie) bool { return tie.KeyID == keyID })
}

func (t Ties) without(keyID string) *Ties {
	if t.Maker.KeyID == keyID {
		t.Maker = Tie{}
	}
	if t.URL.KeyID == keyID {
		t.URL = Tie{}
	}
	return &t
}

// tieChange makes the author answer for where events go, if its edit of the endpoint has decided that.
func (e *Endpoint) tieChange(before *Endpoint, author Author) {
	ties := e.ties()
	switch {
	case e.URL != before.URL:
		ties.URL = author.tie()
	case before.Disabled != KeyRevoked || e.Disabled != "":
		return
	case ties.URL.KeyID == "":
		ties.URL = author.tie()
	case ties.Maker.KeyID == "":
		ties.Maker = author.tie()
	}
	e.Ties = &ties
}

// DisableOfKey disables the endpoints that are tied to a key, and keeps their cursors. One that
// was disabled already gets this reason too, so that nobody resumes it unawares.
func DisableOfKey(ctx context.Context, store *commit.Store, tenant domain.Tenant, keyID string) error {
	ids, err := untie(ctx, store, tenant, keyID, func(e *Endpoint) {
		e.Disabled, e.Retry = KeyRevoked, Retry{}
		e.Revision++
	})
	for _, id := range ids {
		slog.WarnContext(ctx, "disabled a webhook", "tenant", tenant, "webhook", id, "reason", KeyRevoked, "key_id", keyID)
	}
	return err
}

// KeepOfKey lets the endpoints that are tied to a key outlive it.
func KeepOfKey(ctx context.Context, store *commit.Store, tenant domain.Tenant, keyID string) error {
	_, err := untie(ctx, store, tenant, keyID, func(*Endpoint) {})
	return err
}

// untie also applies edit to each endpoint that had the tie, and returns their IDs.
func untie(
	ctx context.Context, store *commit.Store, tenant domain.Tenant, keyID string, edit func(*Endpoint),
) (ids []string, err error) {
	err = endpointsOf(store, tenant).commit(ctx, everyEndpoint, func(found domain.Records) (change domain.Change, _ error) {
		ids = nil
		for _, d := range found.Listings[0].Documents {
			if e := decode(d); e.ties().has(keyID) {
				e.Ties = e.ties().without(keyID)
				edit(&e)
				change.Documents = append(change.Documents, e.document())
				ids = append(ids, e.ID)
			}
		}
		return change, nil
	})
	if err != nil {
		return nil, err
	}
	return ids, nil
}

// checkTies comes before a sender's first request. It finds what a revocation could not: an endpoint that
// was stored just after it, or whose key left the keys file while orderd was stopped.
func (s *Service) checkTies(ctx context.Context, tenant domain.Tenant, e *Endpoint) error {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	for _, tie := range e.ties().all() {
		revoked, err := s.isRevoked(ctx, tenant, tie)
		if err != nil {
			return err
		}
		if revoked {
			return cmp.Or(DisableOfKey(ctx, s.Store, tenant, tie.KeyID), errSuperseded)
		}
	}
	return nil
}

func (s *Service) isRevoked(ctx context.Context, tenant domain.Tenant, tie Tie) (bool, error) {
	switch {
	case tie.KeyID == "":
		return false, nil
	case !tie.InFileAt.IsZero():
		return s.Keys.LeftFile(tenant, tie.KeyID, tie.InFileAt), nil
	case !tie.Stored && !s.Keys.LeftFile(tenant, tie.KeyID, time.Time{}):
		return false, nil // It is a tie of format 2, whose key may be in either place.
	}
	stored, err := apikey.IsStored(ctx, s.Store, tenant, tie.KeyID)
	return !stored, err
}
