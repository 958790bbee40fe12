package dump

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"log/slog"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/internal/tools/progress"
	"github.com/orderd/orderd/ports"
)

const bufferBytes = 64 << 10

// Write dumps the store as it stood at one moment, and shows its progress on
// display. A dump that fails has no trailer, so no restore accepts it.
func Write(ctx context.Context, store ports.Store, out, display io.Writer) (Counts, error) {
	return WriteTenant(ctx, store, "", out, display)
}

// WriteTenant is [Write] for one tenant, or for all if it is empty. Other tenants may be busy meanwhile, on any backend.
func WriteTenant(ctx context.Context, store ports.Store, only domain.Tenant, out, display io.Writer) (Counts, error) {
	w := &writer{
		only:  only,
		out:   bufio.NewWriterSize(out, bufferBytes),
		sum:   sha256.New(),
		meter: progress.Start(display, "dump", progress.Unknown, "records"),
	}
	defer w.meter.Stop()
	err := archive.Read(ctx, store, only, func(s ports.Snapshot, now time.Time) error {
		return w.writeStore(ctx, s, now)
	})
	if errors.Is(err, ports.ErrChanged) {
		return Counts{}, fmt.Errorf("%w: stop the instances that use it and dump again, "+
			"or back it up with the server's own snapshots", err)
	}
	if err != nil {
		return Counts{}, err
	}
	// Only now is it known that the snapshot held still.
	end := &trailer{Counts: w.grammar.counts, SHA256: record.Digest(w.sum.Sum(nil))}
	if err := w.write(line{End: end}); err != nil {
		return Counts{}, err
	}
	return w.grammar.counts, w.out.Flush()
}

type writer struct {
	only    domain.Tenant
	out     *bufio.Writer
	sum     hash.Hash
	grammar grammar
	meter   *progress.Meter
}

func (w *writer) writeStore(ctx context.Context, s ports.Snapshot, now time.Time) error {
	tenants, keys, err := w.list(ctx, s)
	if err != nil {
		return err
	}
	if err := w.encode(line{Header: &header{Format: format, TakenAt: now}}); err != nil {
		return err
	}
	for _, tenant := range tenants {
		if err := w.writeTenant(ctx, s, tenant, keys[tenant], now); err != nil {
			return fmt.Errorf("dump tenant %s: %w", tenant, err)
		}
	}
	return nil
}

// list includes the tenants that have only keys.
func (w *writer) list(ctx context.Context, s ports.Snapshot) ([]domain.Tenant, map[domain.Tenant][]apikey.Key, error) {
	tenants, err := s.Tenants(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("list the tenants: %w", err)
	}
	keys := make(map[domain.Tenant][]apikey.Key)
	err = apikey.EachStored(ctx, s, func(key apikey.Key, damage error) error {
		if damage != nil {
			slog.WarnContext(ctx, "the dump leaves out a stored key that opens nothing", "error", damage)
			return nil
		}
		keys[key.Tenant] = append(keys[key.Tenant], key)
		tenants = append(tenants, key.Tenant)
		return nil
	})
	switch {
	case err != nil:
		return nil, nil, fmt.Errorf("read the stored keys: %w", err)
	case w.only == "":
		slices.Sort(tenants)
		return slices.Compact(tenants), keys, nil
	case !slices.Contains(tenants, w.only):
		return nil, nil, fmt.Errorf("the store has no tenant %q: check its spelling and case", w.only)
	}
	return []domain.Tenant{w.only}, keys, nil
}

// writeTenant leaves out one that is being deleted or restored, which is not whole.
func (w *writer) writeTenant(
	ctx context.Context, s ports.Snapshot, tenant domain.Tenant, keys []apikey.Key, now time.Time,
) error {
	found, err := s.Load(ctx, tenant, agenda.StateKeys())
	closed := agenda.ClosureIn(found)
	switch {
	case err != nil:
		return err
	case closed != "" && w.only != "":
		return closed.Refusal()
	case closed != "":
		slog.WarnContext(ctx, "the dump leaves out a tenant that is not whole", "tenant", tenant, "status", closed)
		return nil
	}
	if err := w.write(tenantLine(tenant, found.Feed)); err != nil {
		return err
	}
	if err := w.writeRecords(ctx, s, tenant, now); err != nil {
		return err
	}
	return w.writeAccess(ctx, s, tenant, keys)
}

func (w *writer) writeRecords(ctx context.Context, s ports.Snapshot, tenant domain.Tenant, now time.Time) error {
	if err := archive.EachItem(ctx, s, tenant, writeAs(w, itemLine)); err != nil {
		return err
	}
	for _, kind := range domain.DocumentKinds() {
		if err := archive.EachDocument(ctx, s, tenant, kind, writeAs(w, documentLine)); err != nil {
			return err
		}
	}
	if err := archive.EachOrder(ctx, s, tenant, writeAs(w, orderLine)); err != nil {
		return err
	}
	if err := archive.EachTally(ctx, s, tenant, writeAs(w, tallyLine)); err != nil {
		return err
	}
	writeIfLive := func(r domain.Receipt) error {
		if r.Lapsed(now) {
			return nil
		}
		return w.write(receiptLine(r))
	}
	if err := archive.EachReceipt(ctx, s, tenant, writeIfLive); err != nil {
		return err
	}
	return archive.EachEvent(ctx, s, tenant, writeAs(w, eventLine))
}

func (w *writer) writeAccess(ctx context.Context, s ports.Snapshot, tenant domain.Tenant, keys []apikey.Key) error {
	annexLine := func(d domain.Document) line { return line{Annex: documentLine(d).Document} }
	if err := archive.EachDocument(ctx, s, reserved.Annex(tenant), annexKind, writeAs(w, annexLine)); err != nil {
		return err
	}
	for i := range keys {
		if err := w.write(line{Key: new(keys[i].Record())}); err != nil {
			return err
		}
	}
	return nil
}

func writeAs[T any](w *writer, lineOf func(T) line) func(T) error {
	return func(value T) error { return w.write(lineOf(value)) }
}

func (w *writer) write(l line) error {
	if err := w.grammar.accept(&l); err != nil {
		return fmt.Errorf("%w: %w; run orderd audit", ports.ErrDamaged, err)
	}
	w.meter.Add(1)
	return w.encode(l)
}

func (w *writer) encode(l line) error {
	// A document keeps its own escapes, so that it is restored byte for byte.
	text, err := json.Marshal(&l, json.Deterministic(true), jsontext.PreserveRawStrings(true))
	if err != nil {
		return err
	}
	text = append(text, '\n')
	w.sum.Write(text)
	_, err = w.out.Write(text)
	return err
}
