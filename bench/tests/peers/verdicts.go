// Prints Go's verdict on each line of a file: a public key, a message and a signature, in hex.
package main

import (
	"bufio"
	"crypto/ed25519"
	"fmt"
	"log"
	"os"
)

func main() {
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for lines := bufio.NewScanner(file); lines.Scan(); {
		var public, message, signature []byte
		if _, err := fmt.Sscanf(lines.Text(), "%x %x %x", &public, &message, &signature); err != nil {
			log.Fatal(err)
		}
		fmt.Println(ed25519.Verify(public, message, signature))
	}
}
