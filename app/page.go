package app

import (
	"time"

	"github.com/orderd/orderd/domain"
)

// The sizes of a page.
const (
	DefaultPageSize = 100
	MaxPageSize     = 1000
)

// A PageRequest asks for part of a list.
type PageRequest struct {
	Cursor string // a NextCursor of the same list; empty for the start
	Limit  int    // 0 means DefaultPageSize
}

// A Page is part of a list. Writes between pages make a list neither skip nor repeat an entry.
type Page[T any] struct {
	Items      []T
	NextCursor string // empty at the end of the list
}

func (p PageRequest) limit() (int, error) {
	switch {
	case p.Limit == 0:
		return DefaultPageSize, nil
	case p.Limit < 0 || p.Limit > MaxPageSize:
		return 0, domain.Invalid("limit is %d: send a whole number from 1 to %d", p.Limit, MaxPageSize)
	}
	return p.Limit, nil
}

// giveUpAt returns when a search that starts now ends its page short, well before the request's deadline.
func (s *Service) giveUpAt() time.Time { return time.Now().Add(s.options.Timeout / 3) }
