#pragma once

/* Reports which group the service at HOST:PORT picks when it is offered all that Gezi has. */
void check_service(const char *address);
