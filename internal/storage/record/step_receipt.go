package record

import (
	"encoding/binary"

	"github.com/orderd/orderd/domain"
)

// A stepReceipt is a [domain.StepReceipt]: its key, its fingerprint and its expiry. It is
// packed, because it stays in its order for good. JSON has it in base64.
type stepReceipt [expiryAt + 8]byte

const (
	fingerprintAt = len(domain.ReceiptKey{})
	expiryAt      = fingerprintAt + len(domain.ShortFingerprint{})
)

func newStepReceipt(r domain.StepReceipt) (packed stepReceipt) {
	copy(packed[:], r.Key[:])
	copy(packed[fingerprintAt:], r.Fingerprint[:])
	binary.BigEndian.PutUint64(packed[expiryAt:], uint64(NewTime(r.ExpiresAt)))
	return packed
}

func (r stepReceipt) domain() domain.StepReceipt {
	return domain.StepReceipt{
		Key:         domain.ReceiptKey(r[:fingerprintAt]),
		Fingerprint: domain.ShortFingerprint(r[fingerprintAt:expiryAt]),
		ExpiresAt:   Time(binary.BigEndian.Uint64(r[expiryAt:])).Time(),
	}
}
