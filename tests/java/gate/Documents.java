class Documents {
    void initMongo(String uri, String collection) {
        //? !uri collection
    }
}
