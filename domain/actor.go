package domain

// An Actor is the API key that caused an event. The zero Actor is nobody: orderd itself, or a caller without a key.
type Actor struct {
	ID   string
	Name string
}
