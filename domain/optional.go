package domain

func valueOr[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}

// copyOf frees a command from its request's memory, which the caller may change while the command waits its turn.
func copyOf[T any](value *T) *T {
	if value == nil {
		return nil
	}
	return new(*value)
}
