package kv

import (
	"bytes"
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// Begin lets one session at a time have a tenant. Writers that share a handle then never
// race, which matters because an engine in this process has no turns of its own.
func (s *store) Begin(ctx context.Context, tenant domain.Tenant, takeTurn bool) (ports.Session, error) {
	unlock, err := s.sessions.Lock(ctx, tenant)
	if err != nil {
		return nil, err
	}
	return &session{Txn: s.engine.Begin(tenant, takeTurn), store: s, tenant: tenant, unlock: unlock}, nil
}

// A session is a [ports.Session] over an engine's.
type session struct {
	Txn
	store  *store
	tenant domain.Tenant
	unlock func()
}

func (s *session) Load(ctx context.Context, keys domain.Keys) (domain.Records, ports.Version, error) {
	return loadBy(ctx, s.Read, keys)
}

func (s *session) Commit(ctx context.Context, proposals []ports.Proposal) []ports.Verdict {
	verdicts := make([]ports.Verdict, len(proposals))
	commits := make([]Commit, 0, len(proposals))
	places := make([]int, 0, len(proposals)) // of each commit among the proposals
	for i, p := range proposals {
		writes, err := writesFor(ctx, s.readerOf(p.Tenant), p)
		if err != nil {
			verdicts[i].Err = err
			continue
		}
		commits = append(commits, Commit{Tenant: p.Tenant, Expected: encodeVersion(p.From), Writes: writes})
		places = append(places, i)
	}
	if len(commits) == 0 {
		return verdicts
	}
	stored, err := s.Txn.Commit(ctx, commits)
	for n, i := range places {
		verdicts[i].Err = err
		if err == nil {
			verdicts[i] = s.verdict(ctx, proposals[i].From, commits[n], stored[n])
		}
	}
	return verdicts
}

// verdict sends a commit once more if its tenant has the right version, but written in an earlier format.
func (s *session) verdict(ctx context.Context, from ports.Version, c Commit, stored []byte) ports.Verdict {
	version, err := decodeVersion(stored)
	if err != nil || version != from || bytes.Equal(stored, c.Expected) {
		return ports.Verdict{Version: version, Err: err}
	}
	c.Expected = stored
	again, err := s.Txn.Commit(ctx, []Commit{c})
	if err == nil {
		version, err = decodeVersion(again[0])
	}
	return ports.Verdict{Version: version, Err: err}
}

// readerOf need not read at one version, since a commit applies only if its tenant has not moved meanwhile.
func (s *session) readerOf(tenant domain.Tenant) readFunc {
	if tenant == s.tenant {
		return s.Read
	}
	return s.store.readerOf(tenant)
}

func (s *session) Close() {
	s.Txn.Close()
	s.unlock()
}
