package commit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/ports"
)

// AddEntries writes entries to the agenda. It keeps only the text of a failure,
// which must not pass for the outcome of the tenant's own commit.
func (s *Store) AddEntries(ctx context.Context, entries []agenda.Entry) error {
	var edit domain.Change
	for _, e := range entries {
		edit.Documents = append(edit.Documents, domain.Document{DocumentKey: e.Key()})
	}
	err := s.editAgenda(ctx, edit)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ports.ErrFull):
		return fmt.Errorf("write the agenda: %w", ports.ErrFull)
	case ctx.Err() != nil:
		return fmt.Errorf("write the agenda: %w", ctx.Err())
	default:
		return errors.New("write the agenda: " + err.Error())
	}
}

// RemoveEntries takes entries off the agenda.
func (s *Store) RemoveEntries(ctx context.Context, entries []agenda.Entry) error {
	var edit domain.Change
	for _, e := range entries {
		edit.RemovedDocuments = append(edit.RemovedDocuments, e.Key())
	}
	return s.editAgenda(ctx, edit)
}

// editAgenda lets the tenants that need the agenda at one time share a commit to it.
func (s *Store) editAgenda(ctx context.Context, edit domain.Change) error {
	if edit.Empty() {
		return nil
	}
	commitAll := func(ctx context.Context, edits []domain.Change) []error {
		return slices.Repeat([]error{s.Maintain(ctx, reserved.Agenda, Blindly(merged(edits)))}, len(edits))
	}
	outcome, inCompany, err := s.edits.do(ctx, edit, commitAll)
	if inCompany && ctx.Err() == nil && (errors.Is(outcome, context.Canceled) || errors.Is(outcome, context.DeadlineExceeded)) {
		return commitAll(ctx, []domain.Change{edit})[0] // Another caller's time was up, and an edit is safe to repeat.
	}
	return cmp.Or(err, outcome)
}

// merged names no entry twice, as a change must not. One that is both added and removed goes.
func merged(edits []domain.Change) (change domain.Change) {
	named := make(map[domain.DocumentKey]bool)
	for _, edit := range edits {
		for _, key := range edit.RemovedDocuments {
			if !named[key] {
				named[key] = true
				change.RemovedDocuments = append(change.RemovedDocuments, key)
			}
		}
	}
	for _, edit := range edits {
		for _, document := range edit.Documents {
			if !named[document.DocumentKey] {
				change.Documents = append(change.Documents, document)
			}
		}
	}
	return change
}
