package record

import "github.com/orderd/orderd/domain"

// What an order keeps of its claims. Each is the type of the same name in the domain.
type (
	backorderDate struct {
		SKU string `json:"sku" cbor:"1,keyasint"`
		Seq uint64 `json:"seq" cbor:"2,keyasint"`
	}
	wait struct {
		Token    ID     `json:"token,omitzero" cbor:"1,keyasint"`
		Draw     uint64 `json:"draw,omitzero" cbor:"2,keyasint,omitempty"`
		Admitted bool   `json:"admitted,omitzero" cbor:"3,keyasint,omitempty"`
	}
)

func newBackorderDate(d domain.BackorderDate) backorderDate { return backorderDate(d) }
func (d backorderDate) domain() domain.BackorderDate        { return domain.BackorderDate(d) }

func newWait(w domain.Wait) wait { return wait{ID(w.Token), w.Draw, w.Admitted} }

func (w wait) domain() domain.Wait {
	return domain.Wait{Token: domain.Token(w.Token), Draw: w.Draw, Admitted: w.Admitted}
}
