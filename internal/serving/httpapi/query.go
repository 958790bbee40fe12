package httpapi

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

// A query reads a request's parameters. It keeps the first fault that it meets, so that a handler reads them all and then looks once.
type query struct {
	url.Values
	err error
}

// parse refuses what the route does not know: a mistyped filter would otherwise list everything.
func (q *query) parse(text string, r *route) (err error) {
	if text == "" {
		return nil
	}
	if q.Values, err = url.ParseQuery(text); err != nil {
		return domain.Invalid("the query cannot be read: percent-encode its values")
	}
	for name, values := range q.Values {
		switch {
		case len(r.query) == 0:
			return domain.Invalid("%.64q is not a query parameter of this route, which takes none", name)
		case !slices.Contains(r.query, name):
			return domain.Invalid("%.64q is not a query parameter of this route, which takes %s", name, strings.Join(r.query, ", "))
		case len(values) > 1 && name != r.repeated:
			return domain.Invalid("%s was sent %d times: send it once", name, len(values))
		}
	}
	return nil
}

func (q *query) refuse(format string, args ...any) {
	if q.err == nil {
		q.err = domain.Invalid(format, args...)
	}
}

// filter refuses an empty value, which a caller's unset variable would send.
func (q *query) filter(name string) string {
	if q.Has(name) && q.Get(name) == "" {
		q.refuse("%s %s", name, isEmpty)
	}
	return q.Get(name)
}

// number returns 0 for a parameter that is absent or empty.
func (q *query) number(name string, least, most int) int {
	if q.Get(name) == "" {
		return 0
	}
	return int(*q.optionalNumber(name, int64(least), int64(most)))
}

// optionalNumber returns nil for a parameter that is absent.
func (q *query) optionalNumber(name string, least, most int64) *int64 {
	if !q.Has(name) {
		return nil
	}
	n, err := parseWhole(q.Get(name))
	if err != nil || n < least || n > most {
		q.refuse("%s must be a whole number from %d to %d", name, least, most)
	}
	return &n
}

// oneOf returns "" for a parameter that is absent.
func (q *query) oneOf(name string, words ...string) string {
	if q.Has(name) && !slices.Contains(words, q.Get(name)) {
		q.refuse("%s must be %s", name, strings.Join(words, " or "))
	}
	return q.Get(name)
}

// yesOrNo returns false for a parameter that is absent.
func (q *query) yesOrNo(name string) bool { return q.oneOf(name, "true", "false") == "true" }

// time returns the zero time for a parameter that is absent.
func (q *query) time(name string) time.Time {
	text := q.filter(name)
	if text == "" {
		return time.Time{}
	}
	t, err := parseTime(name, text)
	if _, withPlus := parseTime(name, strings.Replace(text, " ", "+", 1)); err != nil && withPlus == nil {
		q.refuse("%s has a space before its zone, since + in a query means a space: write it as %%2B", name)
	}
	q.err = cmp.Or(q.err, err)
	return t
}

func (q *query) page() app.PageRequest {
	return app.PageRequest{Cursor: q.Get("cursor"), Limit: cmp.Or(q.number("limit", 1, app.MaxPageSize), app.DefaultPageSize)}
}
