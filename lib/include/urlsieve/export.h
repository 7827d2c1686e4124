#ifndef URLSIEVE_EXPORT_H_
#define URLSIEVE_EXPORT_H_

/* Marks what a shared build exports. Every other symbol is hidden. */
#define URLSIEVE_EXPORT __attribute__((visibility("default")))

/* Marks what the core library exports for the compiler and remote libraries
 * alone. It is no part of the interface, and may change in any version. */
#define URLSIEVE_INTERNAL URLSIEVE_EXPORT

#endif /* URLSIEVE_EXPORT_H_ */
