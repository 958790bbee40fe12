package main

// heapFloor makes the collector see at least this much live heap. The service
// keeps only a few MiB, so under load it would otherwise collect dozens of times
// a second, and scan the stack of every connection each time.
const heapFloor = 24 << 20

// raiseHeapFloor returns memory for the caller to keep alive. It is never
// touched, so it is not resident, and unlike a higher GOGC it costs a large heap nothing more.
func raiseHeapFloor() []byte { return make([]byte, heapFloor) }
