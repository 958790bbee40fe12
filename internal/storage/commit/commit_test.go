package commit

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// A script is a store that holds only a version, and meets each send of a commit with the next mishap.
type script struct {
	ports.Store
	version ports.Version
	turns   []bool
	mishaps []mishap
	applied int
}

type mishap struct {
	rivalsBefore, rivalsAfter int
	lostOnTheWay, replyLost   bool
}

type scriptedSession struct{ *script }

func (s *script) Begin(_ context.Context, _ domain.Tenant, takeTurn bool) (ports.Session, error) {
	s.turns = append(s.turns, takeTurn)
	return scriptedSession{s}, nil
}

func (scriptedSession) Shares() bool                  { return false }
func (scriptedSession) Confirm(context.Context) error { return nil }
func (scriptedSession) Close()                        {}

func (s scriptedSession) Load(context.Context, domain.Keys) (domain.Records, ports.Version, error) {
	return domain.Records{}, s.version, nil
}

func (s scriptedSession) Commit(_ context.Context, proposals []ports.Proposal) []ports.Verdict {
	from, to := proposals[0].From, proposals[0].To
	var m mishap
	if len(s.mishaps) > 0 {
		m, s.mishaps = s.mishaps[0], s.mishaps[1:]
	}
	s.rivals(m.rivalsBefore)
	if !m.lostOnTheWay && s.version == from {
		s.version = to
		s.applied++
	}
	current := s.version
	s.rivals(m.rivalsAfter)
	if m.lostOnTheWay || m.replyLost {
		return []ports.Verdict{{Err: ports.ErrUnknownOutcome}}
	}
	return []ports.Verdict{{Version: current}}
}

func (s *script) rivals(n int) {
	for range n {
		s.version = next(s.version)
	}
}

func TestWhatBecomesOfACommit(t *testing.T) {
	lost := mishap{lostOnTheWay: true}
	for name, tc := range map[string]struct {
		mishaps           []mishap
		err               error
		attempts, applied int
	}{
		"no mishap":                               {nil, nil, 1, 1},
		"a rival":                                 {[]mishap{{rivalsBefore: 1}}, nil, 2, 1},
		"more rivals than are remembered":         {[]mishap{{rivalsBefore: 100}}, nil, 2, 1},
		"a lost request":                          {[]mishap{lost}, nil, 1, 1},
		"a lost request, then a rival":            {[]mishap{{lostOnTheWay: true, rivalsAfter: 1}}, nil, 2, 1},
		"a lost reply":                            {[]mishap{{replyLost: true}}, nil, 1, 1},
		"a lost reply, then as many as fit":       {[]mishap{{replyLost: true, rivalsAfter: 63}}, nil, 1, 1},
		"a lost reply, then more than that":       {[]mishap{{replyLost: true, rivalsAfter: 64}}, ports.ErrUnknownOutcome, 1, 1},
		"a store that stays silent after a write": {[]mishap{{replyLost: true}, lost, lost, lost, lost}, ports.ErrUnknownOutcome, 1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := &script{mishaps: tc.mishaps}
				err := On(s).Maintain(t.Context(), "t", func(ctx context.Context, load Load) (domain.Change, error) {
					_, err := load(ctx, domain.Keys{})
					return domain.Change{Feed: domain.Feed{Last: 1}}, err
				})
				if !errors.Is(err, tc.err) || len(s.turns) != tc.attempts || s.applied != tc.applied {
					t.Errorf("got %v after %d attempts, applied %d times", err, len(s.turns), s.applied)
				}
				if tookTurn := s.turns[len(s.turns)-1]; tookTurn != (tc.attempts > 1) {
					t.Errorf("a writer takes a turn exactly after it has lost, and these were taken: %v", s.turns)
				}
			})
		})
	}
}

func TestLoadsOfDifferentVersionsAreRetriedABoundedNumberOfTimes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := new(script)
		err := On(s).Maintain(t.Context(), "t", func(ctx context.Context, load Load) (domain.Change, error) {
			_, first := load(ctx, domain.Keys{})
			s.rivals(1)
			_, second := load(ctx, domain.Keys{SKUs: []string{"A"}})
			return domain.Change{}, errors.Join(first, second)
		})
		if !errors.Is(err, ports.ErrLostRace) || len(s.turns) != maxLosses {
			t.Errorf("got %v after %d attempts", err, len(s.turns))
		}
	})
}
