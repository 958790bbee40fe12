package httpapi

// A function newX makes the API's X from the domain's, and xOf does the reverse.

// convertAll keeps a list that was left out apart from an empty one.
func convertAll[From, To any](from []From, convert func(From) To) []To {
	if from == nil {
		return nil
	}
	to := make([]To, len(from))
	for i := range from {
		to[i] = convert(from[i])
	}
	return to
}

// unlessZero returns nil for a value that was left out.
func unlessZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return new(value)
}
