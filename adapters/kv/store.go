package kv

import (
	"context"
	"fmt"
	"log/slog"
	"strconv"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/fifo"
	"github.com/orderd/orderd/ports"
)

const (
	formatMark    = "format"
	restoringMark = "restoring"
)

type store struct {
	reader
	engine   Engine
	sessions fifo.TenantMutex
}

// New returns a store that owns the engine. It is [Open] for one that does not outlive the process.
func New(engine Engine) ports.Store { return &store{reader: reader{engine}, engine: engine} }

// EngineOf returns the engine of a store that [New] made, so that a test can put other stores on it.
func EngineOf(s ports.Store) Engine { return s.(*store).engine }

// Open returns a store that owns the engine. It records the format, upgrades
// an older one and refuses a newer one. It closes what it was given if it fails.
func Open(ctx context.Context, engine Engine) (ports.Store, error) {
	s := New(engine)
	if err := markFormat(ctx, engine); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

func markFormat(ctx context.Context, engine Engine) error {
	format, err := checkFormat(ctx, engine)
	switch {
	case err != nil || format == domain.Format:
		return err
	case format == 0:
		return engine.SetMark(ctx, formatMark, strconv.Itoa(domain.Format))
	}
	if err := upgrade(ctx, engine); err != nil {
		// A full store must still serve reads. Any commit to a tenant also keeps older releases from that tenant.
		slog.WarnContext(ctx, "the store takes no writes, so its upgrade will go on at the next start", "error", err)
	}
	return nil
}

// Inspect is [Open] for a caller that only reads: it writes nothing, not even the format.
func Inspect(ctx context.Context, engine Engine) (ports.Store, error) {
	if _, err := checkFormat(ctx, engine); err != nil {
		_ = engine.Close()
		return nil, err
	}
	return New(engine), nil
}

// checkFormat returns 0 for a new store.
func checkFormat(ctx context.Context, engine Engine) (int, error) {
	mark, err := engine.Mark(ctx, formatMark)
	if err != nil || mark == "" {
		return 0, err
	}
	format, err := strconv.Atoi(mark)
	if err != nil || format < 1 || format > domain.Format {
		return 0, fmt.Errorf("found format %q, and can read up to format %d: %w", mark, domain.Format, ports.ErrNewerFormat)
	}
	return format, nil
}

func (s *store) Snapshot(ctx context.Context, only domain.Tenant, read func(ports.Snapshot) error) error {
	return s.engine.Snapshot(ctx, only, func(source Source) error { return read(snapshot{reader{source}}) })
}

func (s *store) Restoring(ctx context.Context) (bool, error) {
	mark, err := s.engine.Mark(ctx, restoringMark)
	return mark == "true", err
}

func (s *store) SetRestoring(ctx context.Context, restoring bool) error {
	return s.engine.SetMark(ctx, restoringMark, strconv.FormatBool(restoring))
}

func (s *store) Erase(ctx context.Context) error            { return s.engine.Erase(ctx) }
func (s *store) Now(ctx context.Context) (time.Time, error) { return s.engine.Now(ctx) }
func (s *store) Ping(ctx context.Context) error             { return s.engine.Ping(ctx) }
func (s *store) Close() error                               { return s.engine.Close() }

func (*store) ShardOf(context.Context, domain.Tenant) domain.Tenant { return "" }
