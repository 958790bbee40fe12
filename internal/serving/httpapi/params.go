package httpapi

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

const (
	keyHeader      = "Idempotency-Key"
	replayedHeader = "Idempotent-Replayed"
	staleHeader    = "Orderd-Stale"
)

// parseKey ignores a key that the route does not take, since some clients put one on every request.
func (c *call) parseKey(takesKey bool) (err error) {
	values := c.request.Header[keyHeader]
	switch {
	case len(values) == 0:
	case len(values) > 1:
		return domain.Invalid("%s was sent %d times: send it once", keyHeader, len(values))
	case takesKey:
		c.key, err = bareKey(keyHeader, values[0])
	}
	return err
}

var unescapeKey = strings.NewReplacer(`\\`, `\`, `\"`, `"`)

// bareKey takes off the double quotes in which the IETF's draft for this header sends a key.
func bareKey(field, key string) (string, error) {
	if len(key) >= 2 && key[0] == '"' && key[len(key)-1] == '"' {
		key = unescapeKey.Replace(key[1 : len(key)-1])
	}
	if key == "" {
		return "", domain.Invalid("%s %s", field, isEmptyKey)
	}
	return key, nil
}

// entryKey returns the key of a batch's entry, which is empty if it has none.
func entryKey(sent string) (string, error) {
	if sent == "" {
		return "", nil
	}
	return bareKey("idempotency_key", sent)
}

func (c *call) orderID() (domain.OrderID, error) {
	return domain.ParseOrderID(c.request.PathValue("id"))
}

// parseQuery refuses what it does not know: a mistyped filter would otherwise list everything.
func (c *call) parseQuery(known []string, repeated string) (err error) {
	if c.request.URL.RawQuery == "" {
		return nil
	}
	if c.query, err = url.ParseQuery(c.request.URL.RawQuery); err != nil {
		return domain.Invalid("the query cannot be read: percent-encode its values")
	}
	for name, values := range c.query {
		switch {
		case len(known) == 0:
			return domain.Invalid("%.64q is not a query parameter of this route, which takes none", name)
		case !slices.Contains(known, name):
			return domain.Invalid("%.64q is not a query parameter of this route, which takes %s",
				name, strings.Join(known, ", "))
		case len(values) > 1 && name != repeated:
			return domain.Invalid("%s was sent %d times: send it once", name, len(values))
		}
	}
	return nil
}

// number returns 0 for a parameter that is absent or empty.
func (c *call) number(name string, least, most int) (int, error) {
	if c.query.Get(name) == "" {
		return 0, nil
	}
	n, err := c.optionalNumber(name, int64(least), int64(most))
	if err != nil {
		return 0, err
	}
	return int(*n), nil
}

// optionalNumber returns nil for a parameter that is absent.
func (c *call) optionalNumber(name string, least, most int64) (*int64, error) {
	if !c.query.Has(name) {
		return nil, nil
	}
	n, err := parseWhole(c.query.Get(name))
	if err != nil || n < least || n > most {
		return nil, domain.Invalid("%s must be a whole number from %d to %d", name, least, most)
	}
	return &n, nil
}

// yesOrNo returns false for a parameter that is absent.
func (c *call) yesOrNo(name string) (bool, error) {
	word, err := c.oneOf(name, "true", "false")
	return word == "true", err
}

// oneOf returns "" for a parameter that is absent.
func (c *call) oneOf(name string, words ...string) (string, error) {
	word := c.query.Get(name)
	if c.query.Has(name) && !slices.Contains(words, word) {
		return "", domain.Invalid("%s must be %s", name, strings.Join(words, " or "))
	}
	return word, nil
}

func (c *call) page() (app.PageRequest, error) {
	limit, err := c.number("limit", 1, app.MaxPageSize)
	return app.PageRequest{Cursor: c.query.Get("cursor"), Limit: cmp.Or(limit, app.DefaultPageSize)}, err
}

// filter refuses an empty value, which a caller's unset variable would send.
func (c *call) filter(name string) (string, error) {
	if c.query.Has(name) && c.query.Get(name) == "" {
		return "", domain.Invalid("%s %s", name, isEmpty)
	}
	return c.query.Get(name), nil
}
