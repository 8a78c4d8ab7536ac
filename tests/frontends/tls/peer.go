// An independent TLS peer on loopback: peer client|server PORT GROUP-ID CERTIFICATE.
// It prints the group of each handshake.
package main

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"os"
	"strconv"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	address, pem := "127.0.0.1:"+os.Args[2], must(os.ReadFile(os.Args[4]))
	config := &tls.Config{
		CurvePreferences: []tls.CurveID{tls.CurveID(must(strconv.Atoi(os.Args[3])))},
		RootCAs:          x509.NewCertPool(),
	}
	if os.Args[1] == "client" {
		config.RootCAs.AppendCertsFromPEM(pem)
		connection := must(tls.Dial("tcp", address, config))
		must(io.WriteString(connection, "GET / HTTP/1.0\r\n\r\n"))
		fmt.Printf("%d %s", connection.ConnectionState().CurveID, must(io.ReadAll(connection)))
		return
	}
	config.Certificates = []tls.Certificate{must(tls.X509KeyPair(pem, pem))}
	listener := must(tls.Listen("tcp", address, config))
	for {
		connection := must(listener.Accept()).(*tls.Conn)
		must(connection.Read(make([]byte, 1024)))
		fmt.Fprintf(connection, "HTTP/1.0 200 OK\r\n\r\n%d", connection.ConnectionState().CurveID)
		connection.Close()
	}
}
