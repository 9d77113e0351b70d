COPY <table> FROM '<file>' (<dialect> <ends>)
