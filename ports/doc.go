// Package ports declares all that orderd needs from a store. The doc comments are the contract,
// package test/contract checks it, and nothing in it is optional.
//
// An adapter implements [Store]. It loads, guards and stores: it never decides, indexes or retries.
// Package adapters/kv makes a whole one of any ordered space of keys. For every method:
//
//   - It is safe for concurrent use, also through several handles on one store.
//   - It does not wait for an open [Session], unless it writes to the same tenant.
//   - It returns soon after its context ends.
//   - It sees every commit that was acknowledged before the call, through any handle.
//   - Tenants share nothing. A tenant needs no creating. Its name has passed [domain.Tenant.Check],
//     or begins with "@": such a tenant holds documents that are no shop's.
//   - Text is compared and sorted byte for byte, and comes back as it was stored.
//     Times come back in UTC, and empty lists and maps inside a record as nil.
//   - A read that meets damaged records returns the others, with a [*domain.Damage] that names them.
package ports
