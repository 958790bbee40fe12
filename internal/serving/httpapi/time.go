package httpapi

import (
	"strings"
	"time"

	"github.com/orderd/orderd/domain"
)

func parseTime(field, text string) (time.Time, error) {
	t, err := time.Parse(time.RFC3339, text)
	switch {
	case err != nil:
		return t, domain.Invalid("%s must be an RFC 3339 time with its zone, such as 2026-03-01T10:00:00Z", field)
	case t.IsZero():
		return t.Add(time.Millisecond), nil // The use cases would take the zero time for none.
	}
	return t, nil
}

// timeFilter returns the zero time for a parameter that is absent.
func (c *call) timeFilter(name string) (time.Time, error) {
	text, err := c.filter(name)
	if text == "" {
		return time.Time{}, err
	}
	t, err := parseTime(name, text)
	if err == nil {
		return t, nil
	}
	if _, err := parseTime(name, strings.Replace(text, " ", "+", 1)); err == nil {
		return t, domain.Invalid("%s has a space before its zone, since + in a query means a space: write it as %%2B", name)
	}
	return t, err
}
