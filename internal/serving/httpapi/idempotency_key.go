package httpapi

import (
	"strings"

	"github.com/orderd/orderd/domain"
)

const (
	keyHeader      = "Idempotency-Key"
	replayedHeader = "Idempotent-Replayed"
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
