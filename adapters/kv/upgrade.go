package kv

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/ports"
)

const (
	fencesAtOnce       = 16
	upgradeStepTimeout = 10 * time.Second
)

// upgrade keeps older releases out: the running ones by each tenant's version, and the others by the mark.
// The mark comes last, so that the next start goes on with an upgrade that was cut short.
func upgrade(ctx context.Context, engine Engine) error {
	// The caller's deadline allows for connecting, and not for thousands of tenants. Each step has its own.
	ctx = context.WithoutCancel(ctx)
	listing, cancel := context.WithTimeout(ctx, upgradeStepTimeout)
	defer cancel()
	tenants, err := reader{engine}.Tenants(listing)
	if err != nil {
		return err
	}
	places := []domain.Tenant{reserved.Agenda, reserved.Keys}
	for _, tenant := range tenants {
		places = append(places, tenant, reserved.Annex(tenant))
	}
	fences, fencing := errgroup.WithContext(ctx)
	fences.SetLimit(fencesAtOnce)
	for _, place := range places {
		fences.Go(func() error { return fence(fencing, engine, place) })
	}
	if err := fences.Wait(); err != nil {
		return err
	}
	marking, cancel := context.WithTimeout(ctx, upgradeStepTimeout)
	defer cancel()
	return engine.SetMark(marking, formatMark, strconv.Itoa(domain.Format))
}

// fence stores a tenant's version again in today's format, which older releases refuse.
func fence(ctx context.Context, engine Engine, tenant domain.Tenant) error {
	ctx, cancel := context.WithTimeout(ctx, upgradeStepTimeout)
	defer cancel()
	stored, err := storedVersion(ctx, engine, tenant)
	if err != nil {
		return err
	}
	txn := engine.Begin(tenant, false)
	defer txn.Close()
	// An older release may be committing meanwhile. Each try that loses to it learns the version to try next.
	for ctx.Err() == nil {
		fenced := fencedVersion(tenant, stored)
		if bytes.Equal(stored, fenced) {
			return nil
		}
		write := Write{Key: Key{Table: Versions}, Value: fenced}
		current, err := txn.Commit(ctx, []Commit{{Tenant: tenant, Expected: stored, Writes: []Write{write}}})
		switch {
		case err == nil:
			stored = current[0]
		case !errors.Is(err, ports.ErrLostRace):
			return err
		}
	}
	return fmt.Errorf("keep older releases from %s: %w", tenant, ctx.Err())
}

// fencedVersion returns what is to stand in place of a stored version, which may be the same.
func fencedVersion(tenant domain.Tenant, stored []byte) []byte {
	version, err := decodeVersion(stored)
	switch {
	case err != nil:
		return stored // No older release can read it either.
	case stored != nil:
		return encodeVersion(version)
	case tenant == reserved.Agenda || tenant == reserved.Keys:
		// A new tenant's first commit writes to the agenda, so these are fenced even while they hold nothing.
		return encodeVersion(ports.Version{Number: 1, Commits: "upgraded"})
	}
	return nil
}
