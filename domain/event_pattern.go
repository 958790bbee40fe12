package domain

import (
	"slices"
	"strings"
)

// Matches reports whether a pattern names the type, its family such as "order.*", or all as "*".
func (t EventType) Matches(pattern string) bool {
	family, _, _ := strings.Cut(string(t), ".")
	return pattern == string(t) || pattern == "*" || pattern == family+".*"
}

// CheckEventPattern refuses a pattern that matches nothing, because a typo would otherwise lose events in silence.
func CheckEventPattern(field, pattern string) error {
	if slices.ContainsFunc(EventTypes(), func(t EventType) bool { return t.Matches(pattern) }) {
		return nil
	}
	return Invalid("%s is %.64q, which matches no type of event: send one such as order.paid, or order.*, stock.* or *", field, pattern)
}
