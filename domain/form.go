package domain

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

// CleanName returns a SKU, customer ID or reference in the form that is stored
// and compared: without the white space around it. If what is left is not 1 to
// 128 bytes of UTF-8 without control characters, the refusal names field.
func CleanName(field, name string) (string, error) {
	name = strings.TrimSpace(name)
	switch {
	case name == "":
		return "", Invalid("%s is missing or blank: send 1 to %d bytes of text", field, MaxNameBytes)
	case len(name) > MaxNameBytes:
		return "", Invalid("%s is %d bytes long: send at most %d", field, len(name), MaxNameBytes)
	case !isPlainText(name):
		return "", Invalid("%s must be UTF-8 without control characters", field)
	}
	return name, nil
}

func cleanOptionalName(field, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	return CleanName(field, name)
}

// checkStoredName refuses a name that [CleanName] would not have returned.
func checkStoredName(field, name string) error {
	clean, err := CleanName(field, name)
	if err == nil && clean != name {
		return Invalid("%s has white space around it", field)
	}
	return err
}

// inEntry makes a refusal of a field into one of a field of the given entry.
func inEntry(entry string, err error) error {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		refusal.Detail = entry + "." + refusal.Detail
	}
	return err
}

func isPlainText(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, unicode.IsControl)
}

func checkKey(key string) error {
	if utf8.RuneCountInString(key) > MaxKeyRunes || !isPlainText(key) {
		return Invalid("the idempotency key must be 1 to %d characters of UTF-8 without control characters", MaxKeyRunes)
	}
	return nil
}

func checkReason(reason string) error { return checkText("reason", reason, MaxReasonBytes) }

func checkText(field, text string, most int) error {
	if len(text) > most || !utf8.ValidString(text) {
		return Invalid("%s must be at most %d bytes of UTF-8", field, most)
	}
	return nil
}

func checkRange(field string, n, least, most int64) error {
	if n < least || n > most {
		return Invalid("%s is %d: send a whole number from %d to %d", field, n, least, most)
	}
	return nil
}

func checkOptionalRange(field string, n *int64, least, most int64) error {
	if n == nil {
		return nil
	}
	return checkRange(field, *n, least, most)
}
