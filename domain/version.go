package domain

// A request can say which version of an order it was decided on. An expected version of 0 is none.

func checkExpectedVersion(expected int64) error {
	if expected < 0 {
		return Invalid("expected_version is below 1: send the version of the order that you are changing, or leave it out")
	}
	return nil
}

func versionMissing() error {
	return Invalid("expected_version is missing or below 1: send the version of the order that you are changing")
}

// checkVersion is for a request that would change the order. One that would not is as good as a repeat.
func (o *Order) checkVersion(expected int64) error {
	if expected != 0 && expected != o.Version {
		return o.refuse(OrderChanged)
	}
	return nil
}

// expectedVersion adds nothing for none, so the receipts of requests without one stay good.
func (d digest) expectedVersion(expected int64) digest {
	if expected == 0 {
		return d
	}
	return d.text("version").number(expected)
}
