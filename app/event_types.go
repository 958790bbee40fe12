package app

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/feed"
)

// maxEventPatterns is more than there are types.
const maxEventPatterns = 100

// EventsOfTypes is [Service.Events], without the wait, for the events that one of the patterns [domain.EventType.Matches].
// It passes over the others for a third of the request's time at most, so a page may be empty though its cursor has moved.
func (s *Service) EventsOfTypes(
	ctx context.Context, tenant domain.Tenant, patterns []string, page PageRequest,
) (Page[domain.Event], error) {
	matches := Page[domain.Event]{NextCursor: page.Cursor}
	limit, err := page.limit()
	if err := cmp.Or(err, checkEventPatterns(patterns)); err != nil {
		return Page[domain.Event]{}, err
	}
	for giveUpAt := s.giveUpAt(); ; {
		next, err := s.Events(ctx, tenant, PageRequest{Cursor: matches.NextCursor, Limit: DefaultPageSize}, 0)
		if err != nil {
			return Page[domain.Event]{}, err
		}
		for _, e := range next.Items {
			if slices.ContainsFunc(patterns, e.Type.Matches) {
				matches.Items = append(matches.Items, e)
			}
			if len(matches.Items) == limit {
				matches.NextCursor = feed.Cursors.Seal(tenant, e.Position)
				return matches, nil
			}
		}
		matches.NextCursor = next.NextCursor
		if len(next.Items) < DefaultPageSize || time.Now().After(giveUpAt) {
			return matches, nil
		}
	}
}

func checkEventPatterns(patterns []string) error {
	if len(patterns) > maxEventPatterns {
		return domain.Invalid("type was sent %d times: name at most %d", len(patterns), maxEventPatterns)
	}
	for _, pattern := range patterns {
		if err := domain.CheckEventPattern("type", pattern); err != nil {
			return err
		}
	}
	return nil
}
