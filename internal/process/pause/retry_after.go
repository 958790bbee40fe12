package pause

import (
	"errors"
	"net/http"
	"strconv"
	"time"
)

// AskedIn returns the pause that an answer's Retry-After asks for, in seconds or as a date. Without a valid one it is 0.
func AskedIn(header http.Header) time.Duration {
	asked := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(asked, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if until, err := http.ParseTime(asked); err == nil {
		return max(time.Until(until), 0)
	}
	return 0
}
