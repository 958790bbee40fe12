package webhook

import (
	"fmt"
	"slices"

	"github.com/orderd/orderd/domain"
)

// Limits on what a request may hold. Past them it is refused as [domain.InvalidRequest].
const (
	MaxEndpoints = 10 // of a tenant
	MaxURLBytes  = 2048
	MaxTypes     = 50
	MinBatch     = 2
	MaxBatch     = 500
)

// Settings are what an endpoint's owner chooses. One that is nil stays as it is.
type Settings struct {
	URL      *string
	Types    []string // empty for all
	Batch    *int64   // 0 for one event to a request
	Disabled *bool
}

func (s Settings) check(guard *Guard) error {
	if s.URL != nil {
		if err := guard.checkURL(*s.URL); err != nil {
			return err
		}
	}
	if s.Batch != nil && !isBatchSize(*s.Batch) {
		return domain.Invalid("batch is %d: send a whole number from %d to %d, or 0 for no batches", *s.Batch, MinBatch, MaxBatch)
	}
	return checkTypes(s.Types)
}

func isBatchSize(n int64) bool { return n == 0 || n >= MinBatch && n <= MaxBatch }

func checkTypes(patterns []string) error {
	if len(patterns) > MaxTypes {
		return domain.Invalid("types has too many entries: send at most %d", MaxTypes)
	}
	for i, pattern := range patterns {
		if err := domain.CheckEventPattern(fmt.Sprintf("types[%d]", i), pattern); err != nil {
			return err
		}
	}
	return nil
}

// enables reports whether the settings would enable an endpoint that is disabled.
func (s Settings) enables(e *Endpoint) bool {
	return s.Disabled != nil && !*s.Disabled && e.Disabled != ""
}

func (e *Endpoint) apply(s Settings) {
	if s.URL != nil || s.Batch != nil {
		e.BatchBytes = 0 // The receiver may take more now.
	}
	if s.URL != nil {
		e.URL = *s.URL
	}
	if s.Types != nil && !slices.Equal(s.Types, e.Types) {
		e.Types = s.Types
		e.TypeChanges++
	}
	if s.Batch != nil {
		e.Batch = int(*s.Batch)
	}
	switch {
	case s.enables(e):
		e.resume()
	case s.Disabled != nil && *s.Disabled:
		e.disable(ByRequest)
	case e.Status() == Failing:
		e.resume() // The change may have fixed the fault, so it does not wait for the next retry.
	}
}
