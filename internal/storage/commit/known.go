package commit

import (
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// known is some of a tenant's records at one version. It is never wrong about that version,
// and the guard refuses a commit that was decided on it once the tenant has moved on.
type known struct {
	version   ports.Version
	feed      domain.Feed
	items     recent[string, domain.Item]
	orders    recent[domain.OrderID, domain.Order]         // only those that are open, and so have steps to come
	documents recent[domain.DocumentKey, *domain.Document] // nil for one that does not exist

	current  bool      // whether the latest look at the store found no rival's commit
	guessing bool      // whether the latest update asked for no stored order or receipt that was not known
	lostAt   time.Time // when a race was last lost
}

// doubt makes the next attempt begin with a read.
func (k *known) doubt() { k.current, k.guessing = false, false }

// noteVersion takes the version that a read has found, and forgets the records if they are of another.
func (k *known) noteVersion(version ports.Version, feed domain.Feed) {
	k.current = version == k.version
	k.version, k.feed = version, feed
	if !k.current {
		k.items.clear()
		k.orders.clear()
		k.documents.clear()
	}
}

// lookUp returns what is known under the keys, and the keys that only the store can answer.
func (k *known) lookUp(keys domain.Keys) (found domain.Records, rest domain.Keys) {
	found.Feed = k.feed
	rest = keys
	found.Items, rest.SKUs = k.items.getAll(keys.SKUs)
	found.Orders, rest.Orders = k.orders.getAll(keys.Orders)
	var documents []*domain.Document
	documents, rest.Documents = k.documents.getAll(keys.Documents)
	for _, document := range documents {
		if document != nil {
			found.Documents = append(found.Documents, *document)
		}
	}
	return found, rest
}

func (k *known) lacksAny(orders []domain.Order) bool {
	return slices.ContainsFunc(orders, func(o domain.Order) bool { return !k.orders.has(o.ID) })
}

func (k *known) noteLoad(keys domain.Keys, found domain.Records) {
	for i := range found.Items {
		k.noteItem(&found.Items[i])
	}
	for i := range found.Orders {
		k.noteOrder(&found.Orders[i])
	}
	for _, key := range keys.Documents {
		k.documents.put(key, nil, recordBytes+len(key.Name))
	}
	for _, document := range found.Documents {
		k.noteDocument(document)
	}
}

// noteCommit brings the records up to a commit that was made on their version.
func (k *known) noteCommit(version ports.Version, c *domain.Change) {
	k.version, k.feed = version, c.Feed
	for i := range c.Items {
		k.noteItem(&c.Items[i])
	}
	for _, sku := range c.RemovedSKUs {
		k.items.remove(sku)
	}
	for i := range c.NewOrders {
		k.noteOrder(&c.NewOrders[i])
	}
	for i := range c.RevisedOrders {
		k.noteOrder(&c.RevisedOrders[i].After)
	}
	for i := range c.RemovedOrders {
		k.orders.remove(c.RemovedOrders[i].ID)
	}
	for _, document := range c.Documents {
		// Most are the indexes' entries, which nobody asks for by name.
		if k.documents.has(document.DocumentKey) {
			k.noteDocument(document)
		}
	}
	for _, key := range c.RemovedDocuments {
		k.documents.remove(key)
	}
}

func (k *known) noteItem(item *domain.Item) {
	k.items.put(item.SKU, *item, recordBytes+len(item.SKU)+len(item.Name))
}

func (k *known) noteOrder(o *domain.Order) {
	if o.Status.Open() {
		k.orders.put(o.ID, *o, o.Size())
	} else {
		k.orders.remove(o.ID)
	}
}

func (k *known) noteDocument(d domain.Document) {
	d.Value = append([]byte(nil), d.Value...) // A store gives an empty value back as nil.
	k.documents.put(d.DocumentKey, &d, recordBytes+len(d.Name)+len(d.Value))
}
